#define TINYGLTF_IMPLEMENTATION
#include "support/tinygltf.hpp"
