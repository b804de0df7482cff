function r = spectrum(varargin)
%SPECTRUM The spectral densities of a clock's phase and frequency.
%   r = spectau.spectrum(x, 'tau0', 1, 'carrier', 10e6)
%
%   r.tables.spectrum has frequency, sx, sy and the phase noise l.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('spectrum', varargin{:});
end
