function r = mnf(varargin)
%MNF The minimum noise fraction transform of an image.
%   r = spectau.mnf(X, 'components', 10)
%
%   The tables are those of SPECTAU.PCA.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('mnf', varargin{:});
end
