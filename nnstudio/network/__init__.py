"""The model and its mathematics, in reading order:

model                            what a network is
activations, losses              each function, with its derivative
parameters, propagation          the forward and the backward pass
trace, descent                   those passes, with every value kept for showing
building, initialisers           new networks
parts, coverage, naming          pointing at pieces of a network, and naming them
edits, bulk, reshaping, moves    changed copies of a network
"""
