function r = stability(varargin)
%STABILITY Allan-family statistics of a clock.
%   r = spectau.stability(x, 'tau0', 1, 'stat', {'oadev', 'mdev'})
%
%   x is phase in seconds, or with 'type', 'frequency' fractional frequency. NaN is a gap.
%
%   Options: 'tau0'; 'stat'; 'taus', one of 'octave', 'decade' and 'all', or a vector; 'remove'.
%
%   r.tables.deviations has stat, tau, deviation, lower, upper and more.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('stability', varargin{:});
end
