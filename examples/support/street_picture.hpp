#pragma once

namespace support {

/// The body of `main` for `[SCRIPT] [--seconds S] [--pedestrians N] [--seed N] [--out DIR]`. It writes street.png and
/// street.gif, which show a run from above, and prints what happened.
[[nodiscard]] int run_street(int argc, char** argv) noexcept;

}  // namespace support
