authors: Ben-Efraim, Lindell and Omri
title: Efficient Scalable Constant-Round MPC via Garbled Circuits
venue: Asiacrypt 2017
hardware: one core of an Intel Core i7-5600U (2.6 GHz); NTL, and AES-NI for BMR
lost: >-
  Figures 1 and 8 are plots, and the text from which these figures were taken lacks BMR's curve.
  Their level lines are known from the tables, and the crossovers from section 6.
tables:
  # Seconds to evaluate 100,000 AND gates with a 1024-bit prime. The cutoff against BMR lies between
  # two numbers of parties; where they are equal, the text says "near".
  versions: |
    variant        name         seconds  cutoff_from  cutoff_to
    random-oracle  Unoptimized  102.3    400          450
    precomputed    Precomp.     83.9     350          400
    short-500      DLSE500      16.15    150          175
    short-256      DLSE256      8.4      100          125
    short-160      DLSE160      5.4      75           75
  # The same for DLSE256.
  primes: |
    group_bits  seconds
    1024        8.4
    1536        14.9
    2048        21.65
    3072        43.2
  # Its failure probability is below 2^-40 for up to so many parties.
  ring: |
    prime    degree  parties  seconds  cutoff_from  cutoff_to
    1051649  512     300      4.45     75           75
