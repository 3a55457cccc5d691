#pragma once

// All that a program needs to write indexes on several ranks. One process alone can do with mpindex/writing.hpp.

#include "mpindex/communicator.hpp"
#include "mpindex/writing.hpp"
