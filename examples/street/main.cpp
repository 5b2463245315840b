// Walks a player and a companion through a street of 200 pedestrians, and draws it from above.

#include "support/street_picture.hpp"

int main(int argc, char** argv) { return support::run_street(argc, argv); }
