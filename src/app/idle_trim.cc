#include "app/idle_trim.h"

#include <malloc.h>

#include <cstdlib>
#include <system_error>
#include <vector>

#include "common/log.h"
#include "common/pause.h"
#include "session/clock.h"

namespace skep {
namespace {

constexpr std::chrono::seconds kPeriod(10);
/// Of processor time. Sweeping and answering health checks take less.
constexpr int64_t kIdleMicrosPerPeriod = 100'000;

/// malloc_trim does not reach the free end of a thread's arena, which may be 64 MiB. Only a free in that arena does, so
/// as many threads as there can be arenas each make one. A lower threshold at all times would slow large results.
void TrimArenaEnds() {
  constexpr unsigned kArenasPerCore = 8;
  constexpr size_t kBlockBytes = 100 << 10;
  constexpr std::chrono::milliseconds kTogether(100);
  std::vector<std::jthread> visitors;
  while (visitors.size() < size_t{kArenasPerCore} * std::thread::hardware_concurrency()) {
    visitors.emplace_back([=] {
      void* volatile block = std::malloc(kBlockBytes);
      std::free(block);
      std::this_thread::sleep_for(kTogether);
    });
  }
}

void Trim() {
  mallopt(M_TRIM_THRESHOLD, 0);
  try {
    TrimArenaEnds();
  } catch (const std::system_error& error) {
    LogWarning("Not all free memory was handed back: {}", error.what());
  }
  // Once one is set, malloc adjusts neither, so these are the highest that it would have chosen.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  malloc_trim(0);
}

}  // namespace

std::jthread TrimMemoryWhenIdle() {
  return std::jthread([](const std::stop_token& stop) {
    int64_t last_trim = 0;
    int64_t last_look = 0;
    while (Pause(kPeriod, stop)) {
      const int64_t now = ReadClockMicros(CLOCK_PROCESS_CPUTIME_ID);
      if (now - last_look < kIdleMicrosPerPeriod && now - last_trim > kIdleMicrosPerPeriod) {
        Trim();
        last_trim = now;
      }
      last_look = now;
    }
  });
}

}  // namespace skep
