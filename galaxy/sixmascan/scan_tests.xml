<!-- The bundled models change between releases, so no test here names a score or a number of calls. -->
<macros>
    <xml name="bed_rows" tokens="names">
        <assert_contents>
            <has_line_matching expression="@NAMES@\t\d+\t\d+\t[01]\.\d{6}\t\d+\t[+-]"/>
            <has_n_columns n="6"/>
            <yield/>
        </assert_contents>
    </xml>
    <xml name="scan_tests">
        <tests>
            <!-- The defaults, on a compressed genome -->
            <test expect_num_outputs="2">
                <conditional name="genome">
                    <param name="source" value="history"/>
                    <param name="file" value="genome.fa.gz" ftype="fasta.gz" dbkey="araTha1"/>
                </conditional>
                <output name="sites" ftype="bed">
                    <metadata name="dbkey" value="araTha1"/>
                    <expand macro="bed_rows" names="excerpt[12]"/>
                </output>
                <output name="report_html" ftype="html">
                    <assert_contents>
                        <has_text text="genome.fa.gz"/>
                    </assert_contents>
                </output>
            </test>
            <!-- A built-in genome, with regions and their outputs -->
            <test expect_num_outputs="5">
                <conditional name="genome">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                </conditional>
                <conditional name="model">
                    <param name="source" value="bundled"/>
                    <param name="species" value="arabidopsis"/>
                    <conditional name="cut">
                        <param name="kind" value="fpr"/>
                        <param name="fpr" value="0.05"/>
                    </conditional>
                </conditional>
                <section name="regions">
                    <param name="bed" value="regions.bed" ftype="bed"/>
                    <param name="strand" value="minus"/>
                </section>
                <section name="extras">
                    <param name="summary" value="true"/>
                    <conditional name="track">
                        <param name="format" value="bigwig"/>
                        <param name="bin_size" value="1000"/>
                    </conditional>
                </section>
                <output name="sites" ftype="bed">
                    <metadata name="dbkey" value="araTha1"/>
                    <expand macro="bed_rows" names="excerpt2">
                        <not_has_text text="+"/>
                    </expand>
                </output>
                <output name="region_table" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="4"/>
                        <has_text_matching expression="\nexcerpt2\t500\t12000\tthird\t\d+\t\d+"/>
                    </assert_contents>
                </output>
                <output name="summary_json" ftype="json">
                    <assert_contents>
                        <has_json_property_with_text property="model" text="arabidopsis"/>
                    </assert_contents>
                </output>
                <output name="track" ftype="bigwig">
                    <metadata name="dbkey" value="araTha1"/>
                    <assert_contents>
                        <has_size min="300"/>
                    </assert_contents>
                </output>
                <assert_command>
                    <has_text text="--fpr 0.05"/>
                </assert_command>
            </test>
            <!-- The best sites, with their genes -->
            <test expect_num_outputs="3">
                <conditional name="genome">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                    <param name="format" value="tsv"/>
                </conditional>
                <conditional name="model">
                    <param name="source" value="bundled"/>
                    <conditional name="cut">
                        <param name="kind" value="top"/>
                        <param name="top" value="20"/>
                    </conditional>
                </conditional>
                <section name="genes">
                    <param name="annotation" value="genes.gff3" ftype="gff3"/>
                    <param name="promoter_length" value="500"/>
                </section>
                <output name="sites" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="21"/>
                        <has_line_matching expression=".*\twindow\tfeature\tgene"/>
                    </assert_contents>
                </output>
                <output name="gene_table" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="7"/>
                        <has_line_matching expression="gene1\tEX1\texcerpt1\t3000\t5600\t\+\t.*"/>
                    </assert_contents>
                </output>
                <assert_command>
                    <has_text text="--promoter-length 500"/>
                </assert_command>
            </test>
            <!-- A trained model, regions by name, and indexed output -->
            <test expect_num_outputs="3">
                <conditional name="genome">
                    <param name="source" value="history"/>
                    <param name="file" value="genome.fa" ftype="fasta"/>
                    <param name="format" value="bed.gz"/>
                </conditional>
                <conditional name="model">
                    <param name="source" value="history"/>
                    <param name="file" value="trained.model" ftype="binary" dbkey="hg38"/>
                    <conditional name="cut">
                        <param name="kind" value="min_score"/>
                        <param name="min_score" value="0"/>
                    </conditional>
                </conditional>
                <section name="regions">
                    <param name="region" value="excerpt2:101-300 absent"/>
                    <param name="ignore_missing" value="true"/>
                </section>
                <section name="extras">
                    <param name="report" value="false"/>
                    <conditional name="track">
                        <param name="format" value="bedgraph"/>
                    </conditional>
                </section>
                <output name="sites" ftype="bed_tabix.gz">
                    <metadata name="dbkey" value="?"/>
                </output>
                <output name="track" ftype="bedgraph">
                    <assert_contents>
                        <has_line_matching expression="excerpt2\t0\t10000\t1(\.0*)?"/>
                        <not_has_text text="excerpt1"/>
                    </assert_contents>
                </output>
                <assert_stderr>
                    <has_text text="trained.model"/>
                </assert_stderr>
            </test>
            <!-- A region on a sequence that the genome lacks -->
            <test expect_failure="true" expect_exit_code="1">
                <conditional name="genome">
                    <param name="source" value="cached"/>
                    <param name="build" value="excerpt"/>
                </conditional>
                <conditional name="model">
                    <param name="source" value="i6ma-vote"/>
                </conditional>
                <section name="regions">
                    <param name="region" value="chr9"/>
                </section>
                <assert_stderr>
                    <has_text_matching expression="sixmascan: error: .*chr9"/>
                    <has_text text="'Regions by name'"/>
                    <not_has_text text="--"/>
                </assert_stderr>
            </test>
        </tests>
    </xml>
</macros>
