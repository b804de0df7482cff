function message = reworded(message)
%REWORDED Puts the names of options where a message of the library has flags.
    [flags, rest] = regexp(message, '(?<![^\s(])--[a-z][a-z0-9-]*+(?![\w/]|\.\w)', 'match', 'split');
    names = cellfun(@(flag) ['''' strrep(flag(3:end), '-', '_') ''''], flags, 'UniformOutput', false);
    pieces = [rest; names, {''}];
    message = [pieces{:}];
end
