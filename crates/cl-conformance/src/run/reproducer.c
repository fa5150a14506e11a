/* Shows a fault of an OpenCL driver. Written by cl-conformance.
 *
 *   cc this-file.c -lOpenCL && ./a.out
 *
 * The exit status is 0 if the driver is right, 1 if it is wrong, and 2 if nothing can be said.
 * Numbers are given as their bits. */
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof array / sizeof *array)

struct argument {
  void *data;
  size_t size;
  int is_output;
  cl_image_format format;
  size_t width, height; /* 0 for a buffer. */
};

#include "data.h"

static void require(cl_int status, const char *call, int exit_status) {
  if (status != CL_SUCCESS) {
    printf("%s failed with %d\n", call, status);
    exit(exit_status);
  }
}

/* The device on which the fault was found, or else the first. */
static cl_device_id find_device(void) {
  cl_platform_id platforms[16];
  cl_device_id devices[16], chosen = NULL;
  cl_uint platform_count = 0, count;
  char text[1024] = "";
  clGetPlatformIDs(COUNT(platforms), platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < COUNT(platforms); p++) {
    if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, COUNT(devices), devices, &count))
      continue;
    for (cl_uint d = 0; d < count && d < COUNT(devices); d++) {
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof text, text, NULL);
      if (!chosen || strstr(text, device_name))
        chosen = devices[d];
    }
  }
  require(chosen ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "clGetDeviceIDs", 2);
  clGetDeviceInfo(chosen, CL_DEVICE_NAME, sizeof text, text, NULL);
  printf("%s\nfound on %s, driver %s\nrunning on %s\n", check, device_name, driver_version, text);
  fflush(stdout);
  return chosen;
}

#ifdef PLACES
/* In the first work-group, ids and lanes must count up from 0 without gaps or repeats. */
static int has_illegal_lanes(void) {
  const uint32_t *end = places + 4 * local[0] * local[1];
  for (const uint32_t *own = places; own < end; own += 4) {
    int same = 0, before = own[0] == 0 && own[1] == 0;
    for (const uint32_t *other = places; other < end; other += 4) {
      same += other[0] == own[0] && other[1] == own[1];
      before |= own[1] ? other[0] == own[0] && other[1] == own[1] - 1 : other[0] == own[0] - 1;
    }
    if (same > 1 || !before || own[1] >= own[2] || own[2] != places[2]) {
      printf("illegal: work-item %d is lane %u of at most %u in sub-group %u\n",
             (int)(own - places) / 4, own[1], own[2], own[0]);
      return 1;
    }
  }
  return 0;
}
#endif

int main(void) {
  cl_int status;
  cl_device_id device = find_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "clCreateContext", 2);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  require(status, "clCreateCommandQueue", 2);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    printf("the kernel does not build:\n%s\n", log);
    return 1;
  }
  cl_kernel kernel = clCreateKernel(program, "check", &status);
  require(status, "clCreateKernel", 1);

  cl_mem objects[COUNT(arguments)];
  for (cl_uint n = 0; n < COUNT(arguments); n++) {
    const struct argument *a = &arguments[n];
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    const cl_image_desc image = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = a->width, .image_height = a->height};
    if (a->is_output)
      memset(a->data, 0xA5, a->size);
    objects[n] = a->width ? clCreateImage(context, flags, &a->format, &image, a->data, &status)
                          : clCreateBuffer(context, flags, a->size, a->data, &status);
    require(status, "creating an argument", 2);
    require(clSetKernelArg(kernel, n, sizeof objects[n], &objects[n]), "clSetKernelArg", 2);
  }
  const cl_uint dimensions = global[1] > 1 ? 2 : 1;
  status = clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, 0, NULL, NULL);
  require(status, "clEnqueueNDRangeKernel", 1);
#ifdef COPIED_TO
  const size_t corner[3] = {0}, whole[3] = {arguments[2].width, arguments[2].height, 1};
  status = clEnqueueCopyImageToBuffer(queue, objects[2], objects[1], corner, whole, COPIED_TO, 0,
                                      NULL, NULL);
  require(status, "clEnqueueCopyImageToBuffer", 1);
#endif
  for (cl_uint n = 0; n < COUNT(arguments); n++) {
    const struct argument *a = &arguments[n];
    const size_t origin[3] = {0}, region[3] = {a->width, a->height, 1};
    if (a->width)
      status = clEnqueueReadImage(queue, objects[n], CL_TRUE, origin, region, 0, 0, a->data, 0,
                                  NULL, NULL);
    else
      status = clEnqueueReadBuffer(queue, objects[n], CL_TRUE, 0, a->size, a->data, 0, NULL, NULL);
    require(status, "reading an argument", 1);
  }

#ifdef PLACES
  if (has_illegal_lanes())
    return 1;
#endif
#ifdef LANES
  for (size_t n = 0; n < COUNT(lanes); n++)
    if (places[n / 2 * 4 + n % 2] != lanes[n]) {
      printf("work-item %zu is not the lane that its inputs were made for\n", n / 2);
      return 2;
    }
#endif
#ifdef HOST_QUERY
  size_t answer = 0;
  status = clGetKernelSubGroupInfo(kernel, device, HOST_QUERY, sizeof answer, &answer, NULL);
  require(status, "clGetKernelSubGroupInfo", 1);
  for (size_t n = 0; n < COUNT(expected); n++)
    expected[n] = answer;
#endif
  int wrong = 0;
#ifdef OUTPUT
  for (size_t n = 0; n < COUNT(expected); n++) {
    const unsigned long long actual = OUTPUT[n], wanted = expected[n];
    if (is_defined[n] && !AGREE(actual, wanted) && wrong++ < 32)
      printf("output %zu: expected %#llx, actual %#llx\n", n, wanted, actual);
  }
#endif
#ifdef BALANCES
  /* Each cell must be the sum of the changes that its work-items saw. */
  for (const uint32_t *cell = balances; cell < balances + COUNT(balances); cell += 3) {
    for (uint32_t term = cell[1]; term < cell[2]; term++)
      OUTPUT[*cell] -= OUTPUT[term];
    if (OUTPUT[*cell] && wrong++ < 32)
      printf("output %u is not the sum of its changes\n", *cell);
  }
#endif
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
