<tool id="sixmascan_classify" name="sixmascan classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>41-nt sequences as 6mA or not</description>
    <macros>
        <import>macros.xml</import>
        <import>models.xml</import>
        <xml name="ranking_cut">
            <expand macro="cut" default="At least 0.5">
                <token name="options">
                    <expand macro="fpr_option"/>
                </token>
                <token name="whens">
                    <expand macro="fpr_when"/>
                </token>
            </expand>
        </xml>
    </macros>
    <expand macro="preamble">
        <edam_operation>operation_2995</edam_operation>
    </expand>
    <command detect_errors="exit_code"><![CDATA[
@LINK_FUNCTIONS@
@MODEL_FUNCTIONS@
@CUT_FUNCTION@
#if $windows.source == 'history'
    $link('windows', $windows.file)
#end if
$link_model('model', $model)

sixmascan classify
#if $windows.source == 'history'
    '$linked("windows", $windows.file)'
#else
    pasted_sequences
#end if
    $model_option('model', $model)
    $cut_option($model.cut)
    --output '$calls'
#if $report
    --report '$report_html'
#end if
    --threads "\${GALAXY_SLOTS:-1}"
    ]]></command>
    <environment_variables>
        <environment_variable name="SIXMASCAN_LABELS">{
            @TOOL_NAMES@,
            "model": "'Model'",
            "fpr": "'False-positive rate'",
            "min_score": "'Lowest score to call'"
        }</environment_variable>
    </environment_variables>
    <configfiles>
        <configfile filename="pasted_sequences"><![CDATA[#if $windows.source == 'pasted'
$windows.text
#end if]]></configfile>
    </configfiles>
    <inputs>
        <conditional name="windows">
            <param name="source" type="select" label="What to classify">
                <option value="pasted" selected="true">Sequences that I paste</option>
                <option value="history">Sequences from the history</option>
            </param>
            <when value="pasted">
                <expand macro="pasted_text" label="Sequences" help="41 bases each, with the A in question at the centre. Give them in FASTA format, or one on each line.">
                    <validator type="regex" message="Paste at least one sequence">\s*\S</validator>
                </expand>
            </when>
            <when value="history">
                <param name="file" type="data" format="fasta,fasta.gz,@TABLE_FORMATS@,txt" label="Sequences" help="FASTA, one sequence on each line, or a table with a column of sequences.">
                    <!-- Galaxy would otherwise list every kind of text, such as the last report. -->
                    <options options_filter_attribute="ext">
                        <filter type="add_value" value="fasta"/>
                        <filter type="add_value" value="fasta.gz"/>
                        <filter type="add_value" value="tabular"/>
                        <filter type="add_value" value="tabular.gz"/>
                        <filter type="add_value" value="tsv"/>
                        <filter type="add_value" value="csv"/>
                        <filter type="add_value" value="txt"/>
                    </options>
                </param>
            </when>
        </conditional>
        <expand macro="model" help="For the method of the 6mA-StackingCV web server, choose 6mA-StackingCV.">
            <token name="bundled">
                <expand macro="ranking_cut"/>
            </token>
            <token name="stackingcv">
                <expand macro="cut" default="At least 0.5, as in the paper"/>
            </token>
            <token name="vote">
                <expand macro="cut" default="At least three votes of five, as in the paper"/>
            </token>
            <token name="trained">
                <expand macro="ranking_cut"/>
            </token>
        </expand>
        <param argument="--report" type="boolean" checked="true" label="A page of results"/>
    </inputs>
    <outputs>
        <data name="calls" format="tabular" label="${tool.name} on ${on_string or 'sequences'}: calls">
            <actions>
                <action name="column_names" type="metadata" default="name,window,score,fpr,call,note"/>
            </actions>
        </data>
        <data name="report_html" format="html" label="${tool.name} on ${on_string or 'sequences'}: report">
            <filter>report</filter>
        </data>
    </outputs>
    <tests>
        <!-- The paper's web server: every pasted record gets a row, under its whole name -->
        <test expect_num_outputs="2">
            <conditional name="windows">
                <param name="source" value="pasted"/>
                <param name="text" value="&gt;it's $HOME|1&#10;CCGTTCGGCTTGCCGTCCGGAGGCTCCGTTGGCCTGCCGGC&#10;&gt;too short&#10;ACGT"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="stackingcv"/>
                <param name="encodings" value="onehot+ncp"/>
                <param name="second_layer" value="lightgbm"/>
            </conditional>
            <output name="calls" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="it's \$HOME\|1\tCCGTTCGGCTTGCCGTCCGGAGGCTCCGTTGGCCTGCCGGC\t[01]\.\d{6}\tNA\t[01]\t\."/>
                    <has_line_matching expression="too short\t.*\tNA\tNA\tNA\t\w.*"/>
                </assert_contents>
            </output>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="stackingcv-onehot+ncp-lightgbm"/>
                </assert_contents>
            </output>
        </test>
        <!-- A table from the history, at a false-positive rate -->
        <test expect_num_outputs="1">
            <conditional name="windows">
                <param name="source" value="history"/>
                <param name="file" value="windows.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="bundled"/>
                <param name="species" value="rice"/>
                <conditional name="cut">
                    <param name="kind" value="fpr"/>
                    <param name="fpr" value="0.01"/>
                </conditional>
            </conditional>
            <param name="report" value="false"/>
            <output name="calls" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="201"/>
                    <has_n_columns n="6"/>
                    <not_has_text text="NA"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text_matching expression="--model 'rice' +--fpr 0.01"/>
            </assert_command>
        </test>
        <!-- Nothing that can be scored -->
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="windows">
                <param name="source" value="pasted"/>
                <param name="text" value="&gt;too short&#10;ACGT"/>
            </conditional>
            <assert_stderr>
                <has_text text="sixmascan: error: pasted_sequences"/>
            </assert_stderr>
        </test>
    </tests>
    <help format="markdown"><![CDATA[
**What it does**

For each sequence of 41 bases, it predicts whether the adenine at the centre is N6-methyladenine (6mA). This is the question that the 6mA-StackingCV and i6mA-vote papers ask. To search a longer sequence or a genome for sites, use **sixmascan scan**.

Here is a sequence to try:

```
>my first window
CCGTTCGGCTTGCCGTCCGGAGGCTCCGTTGGCCTGCCGGC
```

**The table of calls**

Every sequence gets one row, in the order that you gave them.

- `name`: the whole FASTA header, the name in your table, or else the sequence's number.
- `window`: the 41 bases that were scored.
- `score`: from 0 to 1. The default cut of 0.5 suits a set in which about half of the sequences are 6mA.
- `fpr`: the share of ordinary adenines that score as high. The published models do not have this figure.
- `call`: 1 for 6mA and 0 for not.
- `note`: anything unusual. A longer sequence of odd length is scored on its middle 41 bases, and one with T at the centre is scored on its other strand. A sequence that cannot be scored has `NA` for its score, and the reason here.

@SCORE_MEANING@

@HTML_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
