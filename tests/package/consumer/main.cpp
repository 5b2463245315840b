#include <ledgework/trace/shapes.hpp>

int main() {
  const ledgework::Boundsf box{{0, 0, 0}, {1, 1, 1}};
  return box.grown(1).contains(box) ? 0 : 1;
}
