#pragma once

#include "mpindex/lists.hpp"
