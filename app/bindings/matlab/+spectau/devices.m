function list = devices()
%DEVICES The OpenCL devices.
%   list = spectau.devices() is a struct array. The option 'device' takes their numbers.
    list = jsondecode(spectau.internal.native('devices'));
end
