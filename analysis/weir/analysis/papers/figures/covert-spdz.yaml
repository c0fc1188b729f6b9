authors: Damgård, Keller, Larraia, Pastro, Scholl and Smart
title: "Practical Covertly Secure MPC for Dishonest Majority - Or: Breaking the SPDZ Limits"
venue: ESORICS 2013
hardware: Intel Core i7 machines (2.8 GHz, 4 GB) on a local network with a ping of about 0.27 ms
lost: ""
tables:
  # Seconds. "offline" makes 100,000 each of triples, squares and bits, and 1,000 input masks, on
  # four cores and two more that sacrifice. "triple" is for one triple, on one core.
  "1": |
    parties  bits  covert  keygen  offline  triple
    2        32    5       2.4     156      0.00140
    2        32    10      5.1     277      0.00256
    2        32    20      10.4    512      0.00483
    2        64    5       5.9     202      0.00194
    2        64    10      12.5    377      0.00333
    2        64    20      25.6    682      0.00634
    2        128   5       16.2    307      0.00271
    2        128   10      33.6    561      0.00489
    2        128   20      74.5    1114     0.00937
    3        32    5       3.0     292      0.00204
    3        32    10      6.4     413      0.00380
    3        32    20      13.3    790      0.00731
    3        64    5       7.7     292      0.00267
    3        64    10      16.3    568      0.00497
    3        64    20      33.7    1108     0.01004
    3        128   5       21.0    462      0.00402
    3        128   10      44.4    889      0.00759
    3        128   20      99.4    2030     0.01487
  # The same with active security.
  "2": |
    parties  bits  offline  triple
    2        32    2366     0.01955
    2        64    3751     0.02749
    2        128   6302     0.04252
    3        32    3668     0.02868
    3        64    5495     0.04107
    3        128   10063    0.06317
  # Multiplications a second: one at a time, 50 a round, and 50 a round on each of four threads.
  "3": |
    parties  bits  sequential  parallel  threaded
    2        32    7500        134000    398000
    2        64    7500        130000    395000
    2        128   7500        120000    358000
    3        32    4700        100000    292000
    3        64    4700        98000     287000
    3        128   4600        90000     260000
  # Section 7.1: seconds for a checked 64-bit triple in the earlier SPDZ (SCN 2012), as the authors
  # scale them.
  earlier: |
    security  parties  triple
    covert    2        0.004
    covert    3        0.004
    active    2        0.012
    active    3        0.016
