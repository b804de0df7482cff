function varargout = native(varargin)
%NATIVE Calls the MEX file, or says how to get it.
    if ~exist(fullfile(fileparts(mfilename('fullpath')), ['gateway.' mexext()]), 'file')
        error('spectau:build', 'the MEX file is missing; run spectau.build once');
    end
    try
        [varargout{1:nargout}] = spectau.internal.gateway(varargin{:});
    catch failure
        % Octave puts the MEX file's name before a message.
        message = regexprep(failure.message, '^gateway: ', '');
        rethrow(struct('identifier', failure.identifier, 'message', message));
    end
end
