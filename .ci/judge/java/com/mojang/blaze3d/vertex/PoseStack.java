package com.mojang.blaze3d.vertex;

import java.util.ArrayList;
import java.util.List;

/** Here it collects each part that is drawn, as JSON. */
public class PoseStack {
    public final List<String> parts = new ArrayList<>();
    public int parent = -1;
}
