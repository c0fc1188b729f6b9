authors: Rathee, Schneider and Shukla
title: Improved Multiplication Triple Generation over Rings via RLWE-based AHE
venue: CANS 2019, full version
hardware: two servers with an Intel Core i9-7960X (16 cores, 2.8 GHz); SEAL 3.1 and ABY
lost: >-
  Figures 4 to 6 are plots, and the text from which these figures were taken lacks their numbers.
  Only their points at 2^20 triples are known, from Table 2.
tables:
  # Merged cells are written out.
  "1": |
    bits  log_q  log_p  instances  slots
    8     150    30     2          8192
    16    170    38     2          8192
    32    218    54     2          8192
    64    190    44     4          8192
  # Microseconds for a triple, over 2^20 triples.
  "2": |
    network  bits  threads  ot      rlwe   improvement
    lan10    8     2        0.92    2.36   0.39
    lan10    8     8        0.35    0.70   0.51
    lan10    8     32       0.24    0.51   0.47
    lan10    16    2        1.74    2.38   0.73
    lan10    16    8        0.56    0.69   0.81
    lan10    16    32       0.39    0.50   0.77
    lan10    32    2        3.35    2.37   1.41
    lan10    32    8        0.99    0.68   1.46
    lan10    32    32       0.75    0.49   1.51
    lan10    64    2        6.53    4.61   1.41
    lan10    64    8        1.89    1.30   1.46
    lan10    64    32       1.61    0.80   2.01
    lan1     8     2        1.30    3.07   0.42
    lan1     8     8        1.27    2.07   0.61
    lan1     8     32       1.28    2.02   0.64
    lan1     16    2        2.64    3.08   0.85
    lan1     16    8        2.56    2.09   1.22
    lan1     16    32       2.58    1.99   1.29
    lan1     32    2        5.55    3.07   1.81
    lan1     32    8        5.53    2.34   2.36
    lan1     32    32       5.49    2.24   2.45
    lan1     64    2        13.14   5.85   2.25
    lan1     64    8        13.09   4.06   3.23
    lan1     64    32       13.03   3.88   3.35
    wan      8     2        20.48   20.02  1.02
    wan      8     8        19.33   25.11  0.77
    wan      8     32       20.14   22.90  0.88
    wan      16    2        31.10   20.39  1.53
    wan      16    8        32.66   26.11  1.25
    wan      16    32       28.98   23.83  1.22
    wan      32    2        60.81   23.85  2.55
    wan      32    8        60.22   26.42  2.28
    wan      32    32       61.25   26.44  2.32
    wan      64    2        140.48  39.34  3.57
    wan      64    8        138.54  45.20  3.07
    wan      64    32       140.79  41.57  3.39
  # Bytes for a triple.
  "3": |
    bits  ot    rlwe  improvement
    8     272   224   1.21
    16    576   224   2.57
    32    1280  256   5.00
    64    3072  448   6.85
  # Setup with 2 threads, in milliseconds and in KB of 1,024 bytes.
  "4": |
    network  bits  ot      rlwe    improvement  ot_kb  rlwe_kb  kb_improvement
    lan10    8     246.51  41.45   5.94         97.57  1024.28  0.09
    lan10    16    246.51  41.82   5.89         97.57  1024.28  0.09
    lan10    32    246.51  41.77   5.90         97.57  1024.28  0.09
    lan10    64    246.51  54.22   4.54         97.57  2048.57  0.05
    lan1     8     253.12  41.92   6.03         97.57  1024.28  0.09
    lan1     16    253.12  42.43   5.96         97.57  1024.28  0.09
    lan1     32    253.12  42.97   5.89         97.57  1024.28  0.09
    lan1     64    253.12  55.39   4.56         97.57  2048.57  0.05
    wan      8     547.87  700.81  0.78         97.57  1024.28  0.09
    wan      16    547.87  703.39  0.78         97.57  1024.28  0.09
    wan      32    547.87  711.22  0.77         97.57  1024.28  0.09
    wan      64    547.87  812.64  0.67         97.57  2048.57  0.05
  # The logarithm of the count beyond which RLWE is better, with 2 threads. "-" is never.
  "5": |
    network  bits  time  bytes
    lan10    8     -     15
    lan10    16    -     13
    lan10    32    0     12
    lan10    64    0     11
    lan1     8     -     15
    lan1     16    -     13
    lan1     32    0     12
    lan1     64    0     11
    wan      8     -     15
    wan      16    13    13
    wan      32    12    12
    wan      64    13    11
