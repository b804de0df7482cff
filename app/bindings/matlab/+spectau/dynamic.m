function r = dynamic(varargin)
%DYNAMIC The Allan deviation in a sliding window.
%   r = spectau.dynamic(x, 'tau0', 1, 'window', 3600)
%
%   r.tables.dynamic has time, tau and deviation.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('dynamic', varargin{:});
end
