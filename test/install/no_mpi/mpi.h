#error "a program that hands in no communicator must compile without mpi.h"
