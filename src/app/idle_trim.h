#pragma once

#include <thread>

namespace skep {

/// Until the thread is destroyed, hands freed memory back to the system whenever the process comes to rest. malloc
/// would keep it for good.
[[nodiscard]] std::jthread TrimMemoryWhenIdle();

}  // namespace skep
