function list = devices()
%DEVICES The OpenCL devices.
%   list = spectau.devices() is a struct array. The option 'device' takes their numbers.
    list = jsondecode(native('devices'));
end
