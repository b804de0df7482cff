function r = info(varargin)
%INFO What a file holds.
%   r = spectau.info('scene.hdr')
%
%   r.summary has its kind, format and sizes. It needs no device.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('info', varargin{:});
end
