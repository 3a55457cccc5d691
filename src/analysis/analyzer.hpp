#pragma once

#include "mpindex/analysis.hpp"
