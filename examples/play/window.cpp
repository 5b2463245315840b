#include "window.hpp"

#include "panel.hpp"
#include "support/output_folder.hpp"

#include <cstdio>
#include <stdexcept>

namespace play {
namespace {

void capture_mouse(bool captured) { SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE); }
bool mouse_captured() { return SDL_GetRelativeMouseMode() == SDL_TRUE; }

}  // namespace

Display::Display() {
  SDL_SetMainReady();
  const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
  const std::string driver = started ? SDL_GetCurrentVideoDriver() : "";
  // SDL's "evdev" is its dummy driver with a keyboard.
  if (started && driver != "offscreen" && driver != "dummy" && driver != "evdev") {
    // The keyboard and mouse work even if this fails.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    return;
  }
  const std::string cause = started ? "SDL's " + driver + " driver shows nothing" : SDL_GetError();
  SDL_Quit();
  throw std::runtime_error("there is no display to open the sandbox on (" + cause + R"(). These need none:
  examples/run.sh play --replay examples/play/tour.txt   replays a run of the course
  examples/run.sh character                              draws an animated character to pictures
  examples/run.sh survey [LEVEL]                         finds and draws the ledges of a level)");
}

Display::~Display() { SDL_Quit(); }

Window::Window(const Display& /*display*/, int width, int height, Purpose purpose) : purpose_(purpose) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_FLAGS, SDL_GL_CONTEXT_FORWARD_COMPATIBLE_FLAG);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  const Uint32 flags = purpose == Purpose::film ? SDL_WINDOW_OPENGL
                                                : SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  for (const int samples : {4, 0}) {
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0 ? 1 : 0);
    SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
    window_.reset(SDL_CreateWindow("ledgework", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, flags));
    if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
    if (context_) break;
  }
  if (!context_) throw std::runtime_error(std::string("cannot open a window with OpenGL 3.3: ") + SDL_GetError());
  SDL_GL_SetSwapInterval(purpose == Purpose::film ? 0 : 1);
  renderer_ = std::make_unique<Renderer>();
  ImGui::CreateContext();
  style_panel();
  ImGui_ImplSDL2_InitForOpenGL(window_.get(), context_.get());
  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw std::runtime_error("Dear ImGui cannot load OpenGL");
  clock_ = SDL_GetPerformanceCounter();
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

bool Window::poll() {
  const ImGuiIO& io = ImGui::GetIO();
  devices_.use_keyboard = !io.WantTextInput;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    const bool key = event.type == SDL_KEYDOWN && !io.WantTextInput;
    const bool click = event.type == SDL_MOUSEBUTTONDOWN;
    // Dear ImGui would take Tab to start typing into a slider.
    if (!(key && event.key.keysym.scancode == SDL_SCANCODE_TAB) && !(click && mouse_captured()))
      ImGui_ImplSDL2_ProcessEvent(&event);
    devices_.handle(event);
    if (event.type == SDL_QUIT) open_ = false;
    if (key && event.key.repeat == 0) handle_key(event.key.keysym.scancode);
  }
  return open_;
}

void Window::handle_key(SDL_Scancode key) {
  if (key == SDL_SCANCODE_F10) open_ = false;
  if (key == SDL_SCANCODE_F12) screenshot_ = true;
  if (key == SDL_SCANCODE_TAB) panel_ = !panel_;
  if (key == SDL_SCANCODE_ESCAPE || (key == SDL_SCANCODE_TAB && panel_)) capture_mouse(false);
}

float Window::lap() {
  // For drivers that do not wait for the screen.
  constexpr double shortest = 1.0 / 250;
  const auto seconds = [&](Uint64 now) {
    return static_cast<double>(now - clock_) / static_cast<double>(SDL_GetPerformanceFrequency());
  };
  while (seconds(SDL_GetPerformanceCounter()) < shortest) SDL_Delay(1);
  const Uint64 now = SDL_GetPerformanceCounter();
  const auto dt = static_cast<float>(seconds(now));
  clock_ = now;
  return std::min(dt, max_frame_time);
}

void Window::draw(Session& session) {
  picture_.clear();
  session.scene().draw(picture_);
  SDL_GL_GetDrawableSize(window_.get(), &width_, &height_);
  renderer_->draw(picture_, width_, height_);

  ImGuiIO& io = ImGui::GetIO();
  io.ConfigFlags &= ~ImGuiConfigFlags_NoMouse;
  if (mouse_captured()) io.ConfigFlags |= ImGuiConfigFlags_NoMouse;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
  // Only now is it known whether a click fell on the panel.
  if (purpose_ == Purpose::play && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse)
    capture_mouse(true);
  const char* hint = mouse_captured() ? "Esc: free the mouse   Tab: panel" : "Click: look around   Tab: panel";
  draw_overlay(picture_, purpose_ == Purpose::play ? hint : "");
  if (purpose_ == Purpose::play && panel_) draw_panel(session, devices_);
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

support::Image Window::image() const { return renderer_->read(width_, height_); }

void Window::show() {
  if (screenshot_) save_screenshot();
  screenshot_ = false;
  SDL_GL_SwapWindow(window_.get());
}

void Window::save_screenshot() const {
  try {
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name); ++number)
      name = "out/play-" + std::to_string(number) + ".png";
    save(name, image().png());
    std::fprintf(stderr, "Wrote %s\n", name.c_str());
  } catch (const std::exception& fault) {
    std::fprintf(stderr, "The screenshot was not saved: %s\n", fault.what());
  }
}

void save(const std::filesystem::path& path, const std::string& bytes) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const support::OutputFile file = {path.filename().string(), [&](std::ostream& out) { out << bytes; }};
  support::require_writable(folder);
  support::write_files(folder, {&file, 1});
}

}  // namespace play
