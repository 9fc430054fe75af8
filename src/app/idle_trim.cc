#include "app/idle_trim.h"

#include <malloc.h>

#include "common/pause.h"
#include "session/clock.h"

namespace skep {
namespace {

constexpr std::chrono::seconds kPeriod(10);
/// Of processor time. Sweeping and answering health checks take less.
constexpr int64_t kIdleMicrosPerPeriod = 100'000;

}  // namespace

std::jthread TrimMemoryWhenIdle() {
  // Trimming does not reach the free end of a thread's arena, and malloc would let each grow to 64 MiB. Setting that
  // limit fixes the other too, so it is set to where malloc would have raised it.
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  return std::jthread([](const std::stop_token& stop) {
    int64_t last_trim = 0;
    int64_t last_look = 0;
    while (Pause(kPeriod, stop)) {
      const int64_t now = ReadClockMicros(CLOCK_PROCESS_CPUTIME_ID);
      if (now - last_look < kIdleMicrosPerPeriod && now - last_trim > kIdleMicrosPerPeriod) {
        malloc_trim(0);
        last_trim = now;
      }
      last_look = now;
    }
  });
}

}  // namespace skep
