authors: Hasler, Reisert, Rivinius and Küsters
title: "Multipars: Reduced-Communication MPC over Z_2^k"
venue: PoPETs 2024
hardware: two virtual servers with an Intel Xeon Gold 6130 (2.1 GHz); SPDZ2k was MP-SPDZ's
lost: >-
  Figure 7 is a plot, and the text from which these figures were taken lacks its throughputs. Only
  its ratios at 16 threads are known, from section 7.4.
tables:
  # With trusted keys. A slack is a logarithm, and the security levels are approximate.
  "1": |
    k    s   sec  use   m      E   slack  V   log_q1  log_q0  security
    32   32  26   vole  43691  9   62.00  3   387     144     259
    32   32  26   auth  21851  -   30.00  32  220     105     238
    64   64  57   vole  43691  11  63.47  5   616     242     191
    64   64  57   auth  21851  -   30.98  63  380     201     156
    128  64  57   vole  43691  11  63.47  5   744     306     158
    128  64  57   auth  21851  -   30.98  63  508     265     110
  # Kilobits for a triple between two parties. A suffix gives U as a multiple of V.
  "2a": |
    k    s   SPDZ2k  MonZ2ka  Overdrive2k  MHz2k_2  MHz2k_4  dealer_2  dealer_4  secure_2  secure_4
    32   32  79.87   59.07    101.8        26.4     20.1     11.4      9.2       12.1      9.7
    64   64  319.49  175.49   171.4        43.3     31.9     18.2      14.9      18.9      15.4
    128  64  557.06  176.64   190.4        55.0     40.9     22.3      18.4      23.0      18.9
  # The same with trusted keys, without one optimisation. The table's other columns are left out.
  "2b": |
    k    s   modulus_switching_2  modulus_switching_4  rejection_sampling_2  rejection_sampling_4
    32   32  17.7                 15.5                 12.3                  9.9
    64   64  27.9                 24.6                 19.0                  15.5
    128  64  33.8                 29.9                 23.1                  19.0
  # With secure keys.
  "3": |
    k    s   sec  use   m      slack  log_B  log_q1  security
    32   32  26   vole  43691  30.42  289    426     273
    32   32  26   auth  21851  29.42  215    249     214
    64   64  57   vole  43691  31.39  421    656     178
    64   64  57   auth  21851  30.39  344    410     142
    128  64  57   vole  43691  31.39  485    784     148
    128  64  57   auth  21851  30.39  408    538     103
  # Multipars' throughput over SPDZ2k's in Figure 7, with 16 threads.
  "7": |
    mbit_s  rtt_ms  k    s   speedup
    50      100     32   32  13.7
    50      100     64   64  10.5
    50      100     128  64  10.6
    500     100     32   32  15.2
    500     100     64   64  7.2
    500     100     128  64  5.5
    1000    0.2     32   32  0.55
    1000    0.2     64   64  1.18
    1000    0.2     128  64  0.94
