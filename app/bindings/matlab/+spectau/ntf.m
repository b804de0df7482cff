function r = ntf(varargin)
%NTF Non-negative factorisation of a tensor or a spectral image.
%   r = spectau.ntf(X, 'rank', 3)
%
%   X has two or more axes; an image is rows x columns x bands. NaN is missing.
%
%   Options: 'rank' (needed); 'model', one of 'cp', 'nmf' and 'll1'; 'method'; 'restarts'.
%
%   r.tables.weights, r.tables.factor_1 and so on hold the model. An image also gives
%   r.tables.spectra, and r.arrays.maps, which is rank x rows x columns.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('ntf', varargin{:});
end
