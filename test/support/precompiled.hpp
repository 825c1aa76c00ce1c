#pragma once

#include "base/precompiled.hpp"

#include <doctest/doctest.h>
