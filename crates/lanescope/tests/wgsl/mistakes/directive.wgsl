const a = 1;
#import common // error: no preprocessor
