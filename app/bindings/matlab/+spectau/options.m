function list = options(command)
%OPTIONS The options of one of Spectau's functions.
%   spectau.options('pca') prints them; list = spectau.options('pca') gives a struct array.
%
%   Every function takes an array or the name of a file, and then names and values in turn.
%   The names are the flags of spectau-cli, with _ for -. A value is a text, a number, true or
%   false, or a vector or cell array for a list. Three more names are this package's own:
%
%     'out'                        a folder for result.json and the tables
%     'row_names', 'column_names'  cell arrays of texts, for a matrix
%
%   Every function returns a struct with summary, tables, arrays, warnings and assumptions, and
%   with all of result.json as details. A table is a struct of columns. Errors have the identifiers
%   spectau:data, spectau:usage and spectau:device.
    commands = jsondecode(spectau.internal.native('commands'));
    found = commands(strcmp({commands.name}, strrep(char(command), '_', '-')));
    if isempty(found)
        error('spectau:usage', 'there is no command called %s', char(command));
    end
    described = found.options;
    for i = 1:numel(described)
        described(i).name = strrep(described(i).name, '-', '_');
    end
    if nargout > 0
        list = described;
        return
    end
    for option = described(:)'
        fprintf('%-20s %s\n', option.name, option.help);
        if ~isempty(option.choices)
            fprintf('%-20s [%s]\n', '', strjoin(option.choices(:)', ', '));
        end
    end
end
