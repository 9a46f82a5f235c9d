#include "probes/advise/compile/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "texprobe/detail/units.hpp"

namespace texprobe::advise {
namespace {

/// NVRTC_ERROR_COMPILATION. Any other status is no fault of the source's.
constexpr int faulty_source = 6;

/// NVRTC asks the loader for its builtins by name, which finds them only on its own path, or if
/// they are loaded already. So those that lie beside `library` are loaded here.
void open_builtins(void* library) {
  void* const version = dlsym(library, "nvrtcVersion");
  Dl_info place{};
  if (version == nullptr || dladdr(version, &place) == 0) return;
  int major = 0;
  int minor = 0;
  reinterpret_cast<int (*)(int*, int*)>(version)(&major, &minor);
  const std::filesystem::path folder = std::filesystem::path{place.dli_fname}.parent_path();
  dlopen((folder / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor)).c_str(), RTLD_NOW);
}

/// It is loaded only now, so that every other command runs without it.
void* open_nvrtc() {
  // The build's own release comes first, since CUDA 13 has dropped the GPUs that need 12, and 12
  // does not know the newest.
  for (const char* release : {TEXPROBE_TOOLKIT_MAJOR, "13", "12"}) {
    for (const char* folder : {"", TEXPROBE_TOOLKIT_LIBRARIES "/", "/usr/local/cuda/lib64/"}) {
      if (void* const library =
              dlopen(fmt::format("{}libnvrtc.so.{}", folder, release).c_str(), RTLD_NOW)) {
        open_builtins(library);
        return library;
      }
    }
  }
  throw InputError(
      "advise compiles its kernels with NVRTC, and libnvrtc.so.13 or .12 was not found; install "
      "the "
      "CUDA Toolkit, or conda-forge's cuda-nvrtc, and put its lib folder on LD_LIBRARY_PATH");
}

void* function_called(const char* name) {
  static void* const library = open_nvrtc();
  return dlsym(library, name);
}

/// Each function of NVRTC returns 0 for success.
template <class... T>
int call(const char* name, T... arguments) {
  return reinterpret_cast<int (*)(T...)>(function_called(name))(arguments...);
}

/// One of a program's outputs, such as "CUBIN".
std::string output_of(void* program, const std::string& name) {
  std::size_t size = 0;
  call(("nvrtcGet" + name + "Size").c_str(), program, &size);
  std::string bytes(size, '\0');
  call(("nvrtcGet" + name).c_str(), program, bytes.data());
  return bytes;
}

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

}  // namespace

std::string target_option(int architecture, bool ptx) {
  int count = 0;
  call("nvrtcGetNumSupportedArchs", &count);
  std::vector<int> known(static_cast<std::size_t>(count));
  call("nvrtcGetSupportedArchs", known.data());
  std::erase_if(known, [&](int other) { return other > architecture; });
  if (known.empty())
    throw InputError("this NVRTC is too new for the GPU; put that of CUDA 12 on LD_LIBRARY_PATH");
  const int nearest = std::ranges::max(known);
  return (nearest == architecture && !ptx ? "-arch=sm_" : "-arch=compute_") +
         std::to_string(nearest);
}

PrecompiledHeaders::PrecompiledHeaders()
    : folder_{std::filesystem::temp_directory_path() / "texprobe-XXXXXX"} {
  if (function_called("nvrtcGetPCHCreateStatus") == nullptr || mkdtemp(folder_.data()) == nullptr)
    folder_.clear();
}

PrecompiledHeaders::~PrecompiledHeaders() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::vector<std::string> PrecompiledHeaders::options() const {
  if (folder_.empty()) return {};
  return {"--pch", "--pch-dir=" + folder_, "--pch-messages=false"};
}

std::string compile(const std::string& text, std::span<const EmbeddedFile> headers,
                    const std::vector<std::string>& options) {
  return compile_named(text, headers, options, {}).code;
}

Compiled compile_named(const std::string& text, std::span<const EmbeddedFile> headers,
                       const std::vector<std::string>& options,
                       const std::vector<std::string>& names) {
  std::vector<std::string> files;
  std::vector<std::string> bodies;
  for (const EmbeddedFile& header : headers) {
    files.emplace_back(header.name);
    bodies.emplace_back(header.bytes);
  }
  void* program = nullptr;
  if (call("nvrtcCreateProgram", &program, text.c_str(), "texprobe", static_cast<int>(files.size()),
           pointers_to(bodies).data(), pointers_to(files).data()) != 0)
    throw RunError("nvrtcCreateProgram failed");
  const std::shared_ptr<void> owner{program, [](void* p) { call("nvrtcDestroyProgram", &p); }};
  for (const std::string& name : names) call("nvrtcAddNameExpression", program, name.c_str());
  const int status = call("nvrtcCompileProgram", program, static_cast<int>(options.size()),
                          pointers_to(options).data());
  if (status == 0) {
    Compiled made{output_of(program, "CUBIN"), output_of(program, "PTX"), {}};
    if (made.code.empty()) made.code = made.ptx;
    for (const std::string& name : names) {
      const char* symbol = "";
      call("nvrtcGetLoweredName", program, name.c_str(), &symbol);
      made.symbols.emplace_back(symbol);
    }
    return made;
  }
  std::string log = output_of(program, "ProgramLog");
  log.resize(std::min(log.size(), log.find('\0')));
  if (status == faulty_source) throw CompileError(log);
  throw InputError("this machine's NVRTC does not work (" + log.substr(0, log.find('\n')) +
                   "); install it again, whole");
}

}  // namespace texprobe::advise
