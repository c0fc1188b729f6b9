authors: Baum, Escudero, Pedrouzo-Ulloa, Scholl and Troncoso-Pastoriza
title: Efficient Protocols for Oblivious Linear Function Evaluation from Ring-LWE
venue: SCN 2020
hardware: a laptop with an Intel Core i7-8550U; Go and Lattigo 1.3.1, with no network
lost: >-
  The text from which these figures were taken lacks the numbers of Table 4b, and the label of the
  second party's time in Table 4a.
tables:
  # Bits sent in all for one product, computed from the specifications.
  "1": |
    scheme  rounds  passive_128  active_128  passive_64  active_64
    PK-OLE  1       1516         1630        1004        1120
    SK-OLE  1       758          815         502         560
    AHE     2       1320         1476        800         956
    SHE     2       3682         3682        2310        2310
    RS      8       4096         4096        2048        2048
  "2a": |
    set  log_q  log_p  log_m  degree  ciphertexts  security  products
    1    360    240    60     16384   128          159       2097152
    2    480    360    120    16384   128          116       2097152
  # Milliseconds for sets 1 and 2.
  "2b": |
    party  step      set_1  set_2
    Bob    2.(a)     462    601
    Bob    2.(d)     533    772
    Bob    3.(c)     263    438
    Bob    1st_msg.  995    1373
    Bob    2nd_msg.  263    438
    Alice  2.(c)     564    817
    Alice  3.(a)     350    479
    Alice  3.(d)     242    412
    Alice  1st_msg.  564    817
    Alice  2nd_msg.  591    890
  # Milliseconds, extrapolated by the formulas of Table 3a.
  "3b": |
    set  mbit_s  time
    1    600     2526
    1    1000    2023
    1    10000   1344
    2    600     3508
    2    1000    2837
    2    10000   1931
  # The table calls the ciphertext modulus p. Times are in milliseconds.
  "4a": |
    set  log_p  log_m  degree  ciphertexts  security  products  alice  other  total
    1    240    60     8192    256          115       2097152   1441   1024   2465
    2    360    120    16384   128          159       2097152   2129   1375   3504
