// OpenGL 3.3 on llvmpipe, through OSMesa or EGL. Both are opened at run time, so either may be missing.
#pragma once
#include <GL/glcorearb.h>

#define FLIPD_GL_FUNCTIONS(X) \
  X(ACTIVETEXTURE, ActiveTexture) X(ATTACHSHADER, AttachShader) X(BINDBUFFER, BindBuffer) \
  X(BINDFRAMEBUFFER, BindFramebuffer) X(BINDSAMPLER, BindSampler) X(BINDTEXTURE, BindTexture) \
  X(BINDVERTEXARRAY, BindVertexArray) X(BLENDFUNC, BlendFunc) X(BUFFERDATA, BufferData) \
  X(COMPILESHADER, CompileShader) X(CREATEPROGRAM, CreateProgram) X(CREATESHADER, CreateShader) \
  X(DELETEFRAMEBUFFERS, DeleteFramebuffers) X(DELETEPROGRAM, DeleteProgram) X(DELETESHADER, DeleteShader) \
  X(DELETETEXTURES, DeleteTextures) X(DISABLE, Disable) X(DRAWARRAYS, DrawArrays) X(ENABLE, Enable) \
  X(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray) X(FINISH, Finish) \
  X(FRAMEBUFFERTEXTURE2D, FramebufferTexture2D) X(GENBUFFERS, GenBuffers) X(GENFRAMEBUFFERS, GenFramebuffers) \
  X(GENSAMPLERS, GenSamplers) X(GENTEXTURES, GenTextures) X(GENVERTEXARRAYS, GenVertexArrays) \
  X(GETERROR, GetError) X(GETPROGRAMINFOLOG, GetProgramInfoLog) X(GETPROGRAMIV, GetProgramiv) \
  X(GETSHADERINFOLOG, GetShaderInfoLog) X(GETSHADERIV, GetShaderiv) X(GETSTRING, GetString) \
  X(GETUNIFORMLOCATION, GetUniformLocation) X(LINKPROGRAM, LinkProgram) X(READPIXELS, ReadPixels) \
  X(SAMPLERPARAMETERI, SamplerParameteri) X(SHADERSOURCE, ShaderSource) X(TEXIMAGE2D, TexImage2D) \
  X(TEXPARAMETERI, TexParameteri) X(TEXSUBIMAGE2D, TexSubImage2D) X(UNIFORM1I, Uniform1i) \
  X(UNIFORM4F, Uniform4f) X(USEPROGRAM, UseProgram) X(VERTEXATTRIBPOINTER, VertexAttribPointer) \
  X(VIEWPORT, Viewport) X(PIXELSTOREI, PixelStorei) X(BLENDCOLOR, BlendColor) X(BLENDEQUATION, BlendEquation)

typedef struct {
#define FLIPD_GL_FIELD(upper, name) PFNGL##upper##PROC _Nonnull name;
  FLIPD_GL_FUNCTIONS(FLIPD_GL_FIELD)
} GLFunctions;

// Each makes a context current on the calling thread and returns its functions, or returns NULL and says why.
const GLFunctions *_Nullable flipd_open_osmesa(const char *_Nullable *_Nonnull failure);
const GLFunctions *_Nullable flipd_open_egl(const char *_Nullable *_Nonnull failure);
