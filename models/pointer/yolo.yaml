# A narrow YOLOv8 for grey tiles. Pointers are small, so one head at stride 8 is enough.
nc: 6
reg_max: 8

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, C2f, [64, True]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, C2f, [96, True]]

head:
  - [-1, 1, nn.Upsample, [None, 2, "nearest"]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [[-1], 1, Detect, [nc]]
