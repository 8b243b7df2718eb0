# What feature_node saw in one camera frame.

std_msgs/Header header      # the camera's
uint64 sequence             # rises by one with each message of a run
string fingerprint          # hash of the settings that made the descriptors
string maps                 # hash of the network whose maps gave some of them; empty for none

uint32 camera_width         # pixels, before the frame was shrunk
uint32 camera_height
bool rectified              # so that CameraInfo.p describes it, and not k and d
sensor_msgs/Image frame     # bgr8 or mono8, at most 640 pixels a side
sensor_msgs/Image salience  # 32FC1, covers the frame at a lower resolution

float32[] points            # x, y of each keypoint, in pixels of `frame`
float32[] wavelengths       # the scale of each keypoint, in pixels of `frame`
float32[] angles            # the orientation of each keypoint, in radians from x toward y
int8[] descriptors          # one row per keypoint, all of one length
uint8[] sources             # of each row: 0 for V1 cells, 1 for the network's maps
