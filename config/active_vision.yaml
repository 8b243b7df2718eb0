# Every parameter, at its default. Copy this file, edit it, and launch with params_file:=COPY.
# Write fractional parameters with a point (5.0, not 5).
# Keep the /**/ in the keys: without it they miss the nodes under a namespace, and nothing says so.

/**/feature_node:
  ros__parameters:
    compressed: false  # read JPEG or PNG frames from <image>/compressed
    lens: auto         # raw or rectified; auto: rectified if the topic's name has "rect"
    profile: default   # the same as the classifier's
    network: true      # use the recommended network, if `active-vision model add` has added it
    threads: 1         # that OpenCV may use
    autostart: true    # false: wait for a lifecycle manager

/**/classifier_node:
  ros__parameters:
    memory_path: ""    # empty: the file under ROS_HOME that the command line also uses
    profile: default   # the recogniser's settings
    models: [""]       # ONNX files of networks to run as the last stages; see docs/networks.md
    network: true      # as for feature_node
    stale_after: 0.5   # seconds after its receipt that a frame is too old to use
    frame_wait: 2.0    # seconds that a request waits for a frame stamped not_before
    fixation_window: 2.5  # seconds that a fixation counts for, under the nimbler profile
    ranking_size: 10   # most candidates in a result
    min_confidence: 0.55 # that a detection needs; lower finds more, and more that is false
    rate: 10.0         # most results a second on each topic
    time_budget: 0.0   # seconds for each of those results; 0: no limit
    idle_rate: 1.0     # searches a second for list_objects, while nobody listens; 0: none
    target_frame: ""   # the TF frame of positions, such as map; empty: the camera's
    depth_topic: ""    # depth images aligned with the camera's; empty: none
    depth_tolerance: 0.05  # most seconds between the stamps of a frame and its depth
    threads: 1
    autostart: true    # false: wait for a lifecycle manager

/**/fixation_node:
  ros__parameters:
    rate: 5.0          # most fixations a second
    seed: 0            # of the random choice of targets
    search_timeout: 30.0  # seconds for a search whose goal gives none
    target_frame: ""   # as the classifier's: a search then follows the base
    pan_joint: ""      # the head never moves until both joints are named
    tilt_joint: ""
    pan_sign: 1        # 1 if positive pan turns left, -1 if right
    tilt_sign: 1       # 1 if positive tilt looks down, -1 if up
    pan_min: -1.0      # the joints' limits, in radians as they report them
    pan_max: 1.0
    tilt_min: -0.35
    tilt_max: 0.35
    max_speed: 1.0     # of each joint, in radians a second
    joint_timeout: 0.5 # seconds after which a joint's state is stale
    settle_time: 0.15  # seconds after a movement that frames are still skipped
    threads: 1
    autostart: true    # false: wait for a lifecycle manager

/**/teach_node:
  ros__parameters:
    labels: [""]       # names to offer for new objects, such as [mug, bowl]; then they are numbered
    menu_duration: 3.0 # seconds that a lesson from RViz watches
    longest_hold: 15.0 # most seconds that a held button teaches
    teach_button: 0    # indices in Joy.buttons; -1: none
    next_button: 1
    classify_button: 2
    undo_button: 3
    correct_button: 4  # "this is the current label"
    reject_button: 5   # "this is nothing you know"
    marker_frame: active_vision  # RViz's fixed frame, or the camera's body frame (x forward)
    image_rate: 10.0   # most annotated images a second
    panel_address: 127.0.0.1  # of the browser panel; any but loopback needs a token
    panel_port: 8765   # 0: no panel
    panel_token: ""
    threads: 1
    autostart: true    # false: wait for a lifecycle manager
