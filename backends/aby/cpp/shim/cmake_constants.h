// ABY's headers include this file, which its installer leaves out. Weir needs nothing from it.
