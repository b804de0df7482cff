function build(libraryFolder)
%BUILD Compiles the MEX file behind this package, once for each of MATLAB and Octave.
%   spectau.build() needs a C compiler, and leave to write in the package's folder. If you lack
%   that, copy the folder +spectau elsewhere, and say where libspectau.so is:
%
%   spectau.build('/opt/spectau/lib')
    here = fullfile(fileparts(mfilename('fullpath')), '+internal');
    if nargin < 1
        libraryFolder = fullfile(here, '..', '..', '..', '..');
    end
    source = fullfile(here, 'gateway.c');
    output = fullfile(here, ['gateway.' mexext()]);
    if exist('OCTAVE_VERSION', 'builtin')
        status = mex(source, ['-L' libraryFolder], '-lspectau', '-ldl', ['-Wl,-rpath,' libraryFolder], '-o', output);
        assert(status == 0, 'spectau:build', 'the MEX file could not be built');
    else
        mex(source, ['-L' libraryFolder], '-lspectau', '-ldl', ['LDFLAGS=$LDFLAGS -Wl,-rpath,' libraryFolder], ...
            '-output', output);
    end
    rehash();
end
