const float FACTOR = 2.0;
