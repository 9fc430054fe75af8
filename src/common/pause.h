#pragma once

#include <chrono>
#include <stop_token>

namespace skep {

/// Sleeps. False, as soon as that happens, if a stop is requested.
bool Pause(std::chrono::milliseconds duration, const std::stop_token& stop);

}  // namespace skep
