// Opens an OpenGL 3.3 context that draws on the CPU, with no display.
//
// Newer versions of Mesa have dropped OSMesa, so there is also a way through EGL. Each library is loaded at run time,
// so that the worker starts with either one. A context stays current on the thread that opened it, and only that thread
// may call its functions. Their table is static, so a process has one context.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "COpenGL.h"

typedef void *(*FunctionLookup)(const char *name);

static const GLFunctions *fail_with(const char **failure, const char *reason) {
  *failure = reason;
  return NULL;
}

static const GLFunctions *load_functions(FunctionLookup lookup, const char **failure) {
  static GLFunctions functions;
#define LOAD(upper, name) \
  if (!(functions.name = (PFNGL##upper##PROC)lookup("gl" #name))) return fail_with(failure, "it lacks gl" #name);
  FLIPD_GL_FUNCTIONS(LOAD)
  return &functions;
}

// From GL/osmesa.h, which is gone where Mesa has dropped OSMesa.
enum { FORMAT = 0x22, DEPTH_BITS = 0x30, PROFILE = 0x33, CORE_PROFILE = 0x34, MAJOR = 0x36, MINOR = 0x37 };

const GLFunctions *flipd_open_osmesa(const char **failure) {
  void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
  if (!library) return fail_with(failure, dlerror());
  void *(*create)(const int *, void *) = dlsym(library, "OSMesaCreateContextAttribs");
  GLboolean (*make_current)(void *, void *, GLenum, GLsizei, GLsizei) = dlsym(library, "OSMesaMakeCurrent");
  FunctionLookup lookup = dlsym(library, "OSMesaGetProcAddress");
  if (!create || !make_current || !lookup) return fail_with(failure, "the library is too old");

  // OSMesa copies its own buffer on every flush, so that buffer is one pixel. Drawing goes to framebuffer objects.
  static unsigned pixel;
  const int attributes[] = {FORMAT, GL_RGBA, DEPTH_BITS, 0, PROFILE, CORE_PROFILE, MAJOR, 3, MINOR, 3, 0};
  void *context = create(attributes, NULL);
  if (!context || !make_current(context, &pixel, GL_UNSIGNED_BYTE, 1, 1))
    return fail_with(failure, "it gave no OpenGL 3.3 context");
  return load_functions(lookup, failure);
}

// The device with which Mesa draws on the CPU, or NULL. Any other display may belong to a GPU's driver.
static EGLDeviceEXT find_software_device(FunctionLookup lookup) {
  PFNEGLQUERYDEVICESEXTPROC list = lookup("eglQueryDevicesEXT");
  PFNEGLQUERYDEVICESTRINGEXTPROC describe = lookup("eglQueryDeviceStringEXT");
  enum { MOST_DEVICES = 256 };
  EGLDeviceEXT devices[MOST_DEVICES];
  EGLint count = 0;
  if (!list || !describe || !list(MOST_DEVICES, devices, &count)) return NULL;
  for (EGLint index = 0; index < count; index++) {
    const char *extensions = describe(devices[index], EGL_EXTENSIONS);
    if (extensions && strstr(extensions, "EGL_MESA_device_software")) return devices[index];
  }
  return NULL;
}

const GLFunctions *flipd_open_egl(const char **failure) {
  // Mesa would load the driver that this variable names even for the software device.
  unsetenv("MESA_LOADER_DRIVER_OVERRIDE");
  // Mesa 26 logs an error when this is set and a device is named, even the software one.
  unsetenv("LIBGL_ALWAYS_SOFTWARE");
  void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!library) return fail_with(failure, dlerror());
  FunctionLookup lookup = dlsym(library, "eglGetProcAddress");
  PFNEGLGETPLATFORMDISPLAYPROC get_display = dlsym(library, "eglGetPlatformDisplay");
  PFNEGLINITIALIZEPROC initialize = dlsym(library, "eglInitialize");
  PFNEGLBINDAPIPROC bind_api = dlsym(library, "eglBindAPI");
  PFNEGLCREATECONTEXTPROC create = dlsym(library, "eglCreateContext");
  PFNEGLMAKECURRENTPROC make_current = dlsym(library, "eglMakeCurrent");
  if (!lookup || !get_display || !initialize || !bind_api || !create || !make_current)
    return fail_with(failure, "the library is too old");

  EGLDeviceEXT device = find_software_device(lookup);
  if (!device) return fail_with(failure, "it has no software device");
  EGLDisplay display = get_display(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (display == EGL_NO_DISPLAY || !initialize(display, NULL, NULL) || !bind_api(EGL_OPENGL_API))
    return fail_with(failure, "its software device does not start");
  const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLContext context = create(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
  if (context == EGL_NO_CONTEXT || !make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
    return fail_with(failure, "it gave no OpenGL 3.3 context");
  return load_functions(lookup, failure);
}
