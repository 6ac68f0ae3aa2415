/* A GStreamer plug-in that offers one camera, which films the PGM file named by CAMERA_FRAME while that file exists.
 * WebKitGTK finds and opens it as it does a real one. */
#include <gst/gst.h>

#define CAPS "video/x-raw,format=YUY2,width=960,height=720,framerate=8/1"

typedef GstDevice Camera;
typedef GstDeviceClass CameraClass;
G_DEFINE_TYPE(Camera, camera, GST_TYPE_DEVICE)

/* The pixels are the end of the file. */
static GstPadProbeReturn expose(GstPad *pad, GstPadProbeInfo *probe, gpointer unused) {
    GstBuffer *frame = probe->data = gst_buffer_make_writable(probe->data);
    g_autofree char *file = NULL;
    gsize length, pixels = gst_buffer_get_size(frame);
    if (g_file_get_contents(g_getenv("CAMERA_FRAME"), &file, &length, NULL) && length >= pixels)
        gst_buffer_fill(frame, 0, file + length - pixels, pixels);
    return GST_PAD_PROBE_OK;
}

static GstElement *camera_open(GstDevice *device, const char *name) {
    GstElement *camera = gst_parse_bin_from_description(
        "videotestsrc name=sensor is-live=true pattern=black ! video/x-raw,format=GRAY8 ! videoconvert ! " CAPS " ! identity",
        TRUE, NULL);
    g_autoptr(GstElement) sensor = gst_bin_get_by_name(GST_BIN(camera), "sensor");
    g_autoptr(GstPad) output = gst_element_get_static_pad(sensor, "src");
    gst_pad_add_probe(output, GST_PAD_PROBE_TYPE_BUFFER, expose, NULL, NULL);
    return camera;
}

static void camera_class_init(CameraClass *class) { class->create_element = camera_open; }

static void camera_init(Camera *camera) {}

typedef GstDeviceProvider Cameras;
typedef GstDeviceProviderClass CamerasClass;
G_DEFINE_TYPE(Cameras, cameras, GST_TYPE_DEVICE_PROVIDER)

static GList *cameras_list(GstDeviceProvider *provider) {
    if (!g_file_test(g_getenv("CAMERA_FRAME"), G_FILE_TEST_EXISTS)) return NULL;
    return g_list_append(NULL, g_object_new(camera_get_type(), "display-name", "Simulada", "device-class", "Video/Source",
                                            "caps", gst_caps_from_string(CAPS), "properties",
                                            gst_structure_new_empty("properties"), NULL));
}

static void cameras_class_init(CamerasClass *class) {
    class->probe = cameras_list;
    gst_device_provider_class_set_static_metadata(class, "Camera", "Source/Video", "A simulated camera", "IVC-e Console");
}

static void cameras_init(Cameras *cameras) {}

static gboolean start(GstPlugin *plugin) {
    return gst_device_provider_register(plugin, "cameras", GST_RANK_PRIMARY, cameras_get_type());
}

#define PACKAGE "camera"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, camera, "A simulated camera", start, "1", "MIT/X11", PACKAGE, PACKAGE)
