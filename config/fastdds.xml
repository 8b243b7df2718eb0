<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS with room for camera frames; its default 512 kB of shared memory loses them.
     The built-in shared-memory segment is twice the socket buffer: 8 MB a process.
     No transport is named, so ROS_LOCALHOST_ONLY, ROS_AUTOMATIC_DISCOVERY_RANGE and
     FASTDDS_BUILTIN_TRANSPORTS decide what can be reached, as they do without a profile. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="active_vision" is_default_profile="true">
    <rtps>
      <sendSocketBufferSize>4194304</sendSocketBufferSize>
      <listenSocketBufferSize>4194304</listenSocketBufferSize>
    </rtps>
  </participant>
</profiles>
