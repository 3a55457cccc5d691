#pragma once

#include "commit/slice_marker.hpp"
