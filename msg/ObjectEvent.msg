# Something has happened to an object.

uint8 APPEARED=0
uint8 LEFT=1     # the view, for any reason
uint8 MOVED=2
uint8 UNKNOWN=3  # something untaught is new before a still camera: pass its box to learn_class
uint8 GONE=4     # its place was seen without it

std_msgs/Header header  # of the newest frame
uint8 kind
Object object           # for UNKNOWN, only `box` and `last_seen`
