#pragma once

#include "sql/expr/expr.h"

namespace skep {

/// The pieces of a string between the places of one byte, which is not NUL: by far the commonest split.
ExprPtr SplitAtByte(ExprPtr text, char separator);

}  // namespace skep
