#pragma once

#include "common/settings.h"
#include "common/strings.h"

namespace skep::shell {

/// Whether a line that the user gave must be kept out of the history and the messages. It errs on the safe side.
inline bool MayHoldSecret(std::string_view line) {
  const std::string text = ToLower(Trim(line));
  const bool connects = text.contains("jdbc:") || text.starts_with("!con") || text.starts_with("!op");
  // !connect URL USER PASSWORD
  const bool has_password = connects && Split(ReplaceAll(text, "\t", " "), ' ').size() > 3;
  return has_password || IsSecretSetting(text) || text.contains("jwt=") || text.contains("http.header.") ||
         text.contains("http.cookie.");
}

}  // namespace skep::shell
