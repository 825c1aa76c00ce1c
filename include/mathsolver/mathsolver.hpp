#pragma once

#include <mathsolver/batch.hpp>
#include <mathsolver/comparison.hpp>
#include <mathsolver/completion.hpp>
#include <mathsolver/conversation.hpp>
#include <mathsolver/error.hpp>
#include <mathsolver/events.hpp>
#include <mathsolver/grading.hpp>
#include <mathsolver/options.hpp>
#include <mathsolver/remote_sandboxes.hpp>
#include <mathsolver/report.hpp>
#include <mathsolver/sandbox.hpp>
#include <mathsolver/solution.hpp>
#include <mathsolver/solver.hpp>
#include <mathsolver/tool.hpp>
