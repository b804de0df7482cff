function r = unmix(varargin)
%UNMIX Each pixel's amounts of the spectra in a library.
%   r = spectau.unmix(X, 'library', 'minerals.sli')
%
%   r.arrays.maps is spectra x rows x columns. With 'sum_to_one', true the amounts add up to 1.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('unmix', varargin{:});
end
